import routes from "../../specs/kalshi/routes.json" with { type: "json" };
import type { Service } from "../../world/index.ts";
import { actions } from "./actions.ts";
import { failure } from "./api/errors.ts";
import { company, empty } from "./preset.ts";
import { schema } from "./records.ts";
import { apiKeyOperations } from "./resources/api-keys.ts";
import { candlestickOperations } from "./resources/candlesticks.ts";
import { eventOperations } from "./resources/events.ts";
import { exchangeOperations } from "./resources/exchange.ts";
import { marketOperations } from "./resources/markets.ts";
import { multivariateOperations } from "./resources/multivariate.ts";
import { orderChangeOperations } from "./resources/order-changes.ts";
import { orderEntryOperations } from "./resources/order-entry.ts";
import { orderGroupOperations } from "./resources/order-groups.ts";
import { orderOperations } from "./resources/orders.ts";
import { portfolioOperations } from "./resources/portfolio.ts";
import { seriesOperations } from "./resources/series.ts";
import { subaccountOperations } from "./resources/subaccounts.ts";
import { connect, streamHandlers } from "./stream/commands.ts";

export const kalshi: Service = {
  schema,
  summaries: async () => (await import("./summaries.ts")).summaries,
  mcp: async () => ({
    everyday: `getMarket getMarkets getEvents getMarketOrderbook createOrderV2 amendOrderV2 cancelOrderV2 getOrders
    getFills getBalance getPositions getSettlements`,
  }),
  recordFields: async () => (await import("../../specs/kalshi/record-fields.json", { with: { type: "json" } })).default,
  routes,
  operations: [
    ...exchangeOperations,
    ...seriesOperations,
    ...eventOperations,
    ...marketOperations,
    ...multivariateOperations,
    ...candlestickOperations,
    ...orderEntryOperations,
    ...orderChangeOperations,
    ...orderOperations,
    ...orderGroupOperations,
    ...portfolioOperations,
    ...subaccountOperations,
    ...apiKeyOperations,
    connect,
  ],
  actions,
  testValues: {
    "Markets of the company preset": {
      "KXSNOWDAY-NEXT": "Around $0.40. The member holds 50 Yes, and bids for 25",
      "KXSNOWDAY-PAST": "Settled as Yes, which paid the member $100",
      "KXRATES-NEXT-CUT": "Around $0.22, with maker fees. It excludes its event's other two",
      "KXRATES-NEXT-HOLD": "Around $0.70",
      "KXRATES-NEXT-RAISE": "Around $0.08",
      "KXORBIT-YEAR": "Around $0.045, in tenths of a cent",
    },
    Collections: { "KXMVEMIX-NEXT": "Has one market, for snow and no orbit, whose book is empty" },
  },
  presets: { empty, company },
  sockets: streamHandlers,
  failure,
  routesEmptyIds: true,
};
