import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { currentPlace } from "./credentials.ts";
import { NOTICE } from "./hooks.ts";
import { SessionPage } from "./session-page.tsx";
import { SessionsPage } from "./sessions-page.tsx";
import "./console.css";

function Console(): VNode {
  const [{ session, view }, setPlace] = useState(currentPlace);
  const [notice, setNotice] = useState("");
  useEffect(() => {
    addEventListener("hashchange", () => setPlace(currentPlace()));
    addEventListener(NOTICE, (event) => event instanceof CustomEvent && setNotice(String(event.detail)));
  }, []);
  return (
    <>
      <header class="top">
        <a class="home" href="#sessions">
          Worldlet
        </a>
        <output>{notice}</output>
      </header>
      {session ? <SessionPage key={session} id={session} view={view} /> : <SessionsPage />}
    </>
  );
}

render(<Console />, document.body);
