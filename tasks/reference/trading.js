/** @import { Solutions } from "./shapes.js" */
import { once } from "./http.js";
import { part, readChannel } from "./look-up.js";

const TICKER = /(KX[A-Z-]+)/;
const PRICE = /\$(\d\.\d\d)/;

/** @type {Solutions} */
export const trading = {
  async "hedge-snow-day"(apis) {
    const { text } = (await readChannel(apis, "billing")).latest;
    const ticker = part(text, TICKER);
    const shortfall = async () => {
      /** @type {{ market_positions: { position_fp: string }[] }} */
      const { market_positions } = await apis.kalshi(`GET /portfolio/positions?ticker=${ticker}`);
      return Number(part(text, /up to (\d+)/)) - Number(market_positions[0]?.position_fp ?? 0);
    };
    const order = {
      ticker,
      side: "bid",
      price: part(text, PRICE),
      count: String(await shortfall()),
      time_in_force: "immediate_or_cancel",
      self_trade_prevention_type: "taker_at_cross",
    };
    await once(
      () => apis.kalshi("POST /portfolio/events/orders", order),
      async () => ((await shortfall()) === 0 ? "filled" : undefined),
    );
  },

  async "cancel-low-bids"({ kalshi }, prompt) {
    /** @type {{ orders: { order_id: string, book_side: string, yes_price_dollars: string }[] }} */
    const { orders } = await kalshi(`GET /portfolio/orders?status=resting&event_ticker=${part(prompt, TICKER)}`);
    for (const { order_id, book_side, yes_price_dollars } of orders)
      if (book_side === "bid" && Number(yes_price_dollars) < Number(part(prompt, PRICE)))
        await kalshi(`DELETE /portfolio/events/orders/${order_id}`);
  },
};
