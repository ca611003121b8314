/** Node's types call these members properties, which a class may not replace with methods. */
type Replaced = "headers" | "body" | "bodyUsed" | "text" | "json" | "arrayBuffer" | "blob" | "formData" | "clone";
const BaseResponse: new (body: null, init: ResponseInit) => Omit<Response, Replaced> = Response;

/**
 * A `Response` whose text is at hand. The standard one makes a stream for every body, which costs more than most calls
 * do, so this one makes it only for a reader that asks for something other than text or JSON.
 */
export class TextResponse extends BaseResponse implements Response {
  readonly #text: string;
  readonly #pairs: [string, string][];
  #headers: Headers | undefined;
  #standard: Response | undefined;
  #isRead = false;

  constructor(text: string, status: number, headers: [string, string][]) {
    super(null, { status });
    this.#text = text;
    this.#pairs = headers;
  }

  #streamed(): Response {
    if (this.#standard) return this.#standard;
    this.#standard = new Response(this.#text, { status: this.status, headers: this.headers });
    if (this.#isRead) void this.#standard.text();
    return this.#standard;
  }

  get headers(): Headers {
    this.#headers ??= new Headers(this.#pairs);
    return this.#headers;
  }

  get body(): Response["body"] {
    return this.#streamed().body;
  }

  get bodyUsed(): boolean {
    return this.#standard?.bodyUsed ?? this.#isRead;
  }

  async text(): Promise<string> {
    if (this.#standard || this.#isRead || this.#text.startsWith("\uFEFF")) return this.#streamed().text();
    this.#isRead = true;
    return this.#text.toWellFormed();
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  arrayBuffer(): Promise<ArrayBuffer> {
    return this.#streamed().arrayBuffer();
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(await this.arrayBuffer());
  }

  blob(): Promise<Blob> {
    return this.#streamed().blob();
  }

  formData(): Promise<FormData> {
    return this.#streamed().formData();
  }

  clone(): Response {
    return this.#streamed().clone();
  }
}
