import { z } from "zod";
import type { Context, Operation } from "../../../world/index.ts";
import { notFound, rejected } from "../api/errors.ts";
import { filterOf } from "../api/filter.ts";
import { API, link } from "../api/links.ts";
import { operation } from "../api/operation.ts";
import { noParams, pageParams, text } from "../api/params.ts";
import { Resource } from "../api/resource.ts";
import { findUser, userView } from "../directory/users.ts";
import { type Child, children, type Stamped, stamped, touch, under, users } from "../records.ts";

export const deviceProfile = z.strictObject({
  displayName: text(),
  platform: z.enum(["ANDROID", "IOS", "MACOS", "WINDOWS"]),
  osVersion: text().optional(),
  serialNumber: text().optional(),
});

/** Its parent is the user who enrolled it, until it is deactivated. */
interface Device extends Stamped, Child {
  status: "ACTIVE" | "SUSPENDED" | "DEACTIVATED";
  profile: z.output<typeof deviceProfile> & { registered: boolean };
}

const devices = children<Device>("devices");

const STEPS: Record<string, { from: Device["status"][]; to: Device["status"] }> = {
  activate: { from: ["DEACTIVATED"], to: "ACTIVE" },
  suspend: { from: ["ACTIVE"], to: "SUSPENDED" },
  unsuspend: { from: ["SUSPENDED"], to: "ACTIVE" },
  deactivate: { from: ["ACTIVE", "SUSPENDED"], to: "DEACTIVATED" },
};

function view({ parentId: _, ...record }: Device): object {
  const self = `${API}/devices/${record.id}`;
  const steps = Object.entries(STEPS).filter(([, { from }]) => from.includes(record.status));
  return {
    ...record,
    resourceType: "UDDevice",
    resourceDisplayName: { value: record.profile.displayName, sensitive: false },
    resourceId: record.id,
    resourceAlternateId: null,
    _links: {
      ...Object.fromEntries(steps.map(([step]) => [step, link(`${self}/lifecycle/${step}`, "POST")])),
      self: link(self, "GET", "PATCH", "PUT"),
      users: link(`${self}/users`, "GET"),
    },
  };
}

export const enrolDevice = (context: Context, parentId: string, profile: z.output<typeof deviceProfile>): object =>
  view(
    devices.put(context, {
      ...stamped(context, "guo"),
      parentId,
      status: "ACTIVE",
      profile: { ...profile, registered: true },
    }),
  );

const device = new Resource({ api: "deviceApi", kind: "Device", collection: devices, view });

export const deviceOperations: Operation[] = [
  device.search("listDevices", pageParams.extend({ search: z.string().optional() }), ({ search }) =>
    filterOf(search, {
      allows: (attribute) => /^(id|status|lastUpdated|profile\.\w+)$/.test(attribute),
      ignoresCase: true,
    }),
  ),
  device.get("getDevice"),
  ...Object.entries(STEPS).map(([step, { from, to }]) =>
    device.on(`${step}Device`, noParams, (context, record) => {
      if (!from.includes(record.status)) rejected("status", `Cannot ${step} a device that is ${record.status}.`);
      devices.put(
        context,
        touch(context, { ...record, status: to, ...(to === "DEACTIVATED" && { parentId: undefined }) }),
      );
    }),
  ),
  device.delete("deleteDevice", (_, { status }) => {
    if (status !== "DEACTIVATED") rejected("status", "A device must be deactivated before it is deleted.");
  }),
  operation("deviceApi.listDeviceUsers", noParams, (context, _, { id }) => {
    const { created, parentId = "" } = devices.get(context, id) ?? notFound(id, "GenericUDObject");
    const user = users.get(context, parentId);
    return user ? [{ created, managementStatus: "NOT_MANAGED", user: userView(user) }] : [];
  }),
  operation("userApi.listUserDevices", noParams, (context, _, { id }) =>
    under(context, devices, findUser(context, id).id).map((record) => ({
      created: record.created,
      device: view(record),
    })),
  ),
];
