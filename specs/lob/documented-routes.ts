/** The package declares these methods' types, but leaves their code, and with it their routes, out of its bundle. */
export const DECLARED_ONLY: Record<string, string> = {
  "buckslipOrders.create": "POST /buckslips/{buckslip_id}/orders",
  "buckslipOrders.get": "GET /buckslips/{buckslip_id}/orders",
  "buckslips.create": "POST /buckslips",
  "buckslips.delete": "DELETE /buckslips/{buckslip_id}",
  "buckslips.get": "GET /buckslips/{buckslip_id}",
  "buckslips.update": "PATCH /buckslips/{buckslip_id}",
  "buckslips.List": "GET /buckslips",
  "campaigns.create": "POST /campaigns",
  "campaigns.delete": "DELETE /campaigns/{cmp_id}",
  "campaigns.get": "GET /campaigns/{cmp_id}",
  "campaigns.update": "PATCH /campaigns/{cmp_id}",
  "campaigns.list": "GET /campaigns",
  "creatives.create": "POST /creatives",
  "creatives.get": "GET /creatives/{crv_id}",
  "creatives.update": "PATCH /creatives/{crv_id}",
  "identityValidation.validate": "POST /identity_validation",
  "uploads.create_upload": "POST /uploads",
  "uploads.delete_upload": "DELETE /uploads/{upl_id}",
  "uploads.get_upload": "GET /uploads/{upl_id}",
  "uploads.update_upload": "PATCH /uploads/{upl_id}",
  "uploads.list_upload": "GET /uploads",
  "uploads.upload_file": "POST /uploads/{upl_id}/file",
  "uploads.create_export": "POST /uploads/{upl_id}/exports",
  "uploads.get_export": "GET /uploads/{upl_id}/exports/{ex_id}",
};

type Documented = Record<string, [route: string, answer?: string]>;

const VERBS = { create: "POST", list: "GET", get: "GET", update: "PATCH", delete: "DELETE" } as const;

function resource(name: string, path: string, ...methods: (keyof typeof VERBS)[]): Documented {
  const pathOf = (method: string): string => (method === "create" || method === "list" ? path : `${path}/{id}`);
  return Object.fromEntries(methods.map((method) => [`${name}.${method}`, [`${VERBS[method]} ${pathOf(method)}`]]));
}

/** The rest of Lob's API reference, which the package does not mention. */
export const UNDECLARED: Documented = {
  "campaigns.send": ["POST /campaigns/{cmp_id}/send", "#Campaign"],
  "uploads.report": ["GET /uploads/{upl_id}/report"],
  ...resource("accounts", "/accounts", "list"),
  ...resource("booklets", "/booklets", "create", "list", "get", "delete"),
  ...resource("snapPacks", "/snap_packs", "create", "list", "get", "delete"),
  ...resource("domains", "/domains", "create", "list", "get", "delete"),
  ...resource("links", "/links", "create", "list", "get", "update", "delete"),
  ...resource("informedDelivery", "/informed_delivery_campaigns", "create", "list", "get", "update"),
  ...resource("qrCodes", "/qr_code_analytics", "list"),
  ...resource("resourceProofs", "/resource_proofs", "create", "get", "update"),
};
