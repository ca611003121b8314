/**
 * A `Response` whose text is at hand. The standard one makes a stream for every body, which costs more than most calls
 * do, so this one makes it only for a reader that asks for something other than text or JSON.
 */
export class TextResponse implements Response {
  // Not `extends`: a test's DOM may bring its own Response, whose constructor's fields would hide the getters here.
  static {
    Object.setPrototypeOf(TextResponse.prototype, Response.prototype);
    TextResponse.prototype.constructor = Response;
  }

  readonly #text: string;
  readonly #status: number;
  readonly #pairs: [string, string][];
  #headers: Headers | undefined;
  #standard: Response | undefined;
  #isRead = false;

  constructor(text: string, status: number, headers: [string, string][]) {
    this.#status = status;
    this.#text = text;
    this.#pairs = headers;
  }

  #streamed(): Response {
    if (this.#standard) return this.#standard;
    this.#standard = new Response(this.#text, { status: this.status, headers: this.headers });
    if (this.#isRead) void this.#standard.text();
    return this.#standard;
  }

  get status(): number {
    return this.#status;
  }

  get ok(): boolean {
    return this.#status >= 200 && this.#status < 300;
  }

  get statusText(): string {
    return "";
  }

  get type(): Response["type"] {
    return "default";
  }

  get url(): string {
    return "";
  }

  get redirected(): boolean {
    return false;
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
