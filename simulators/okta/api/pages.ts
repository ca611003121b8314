import { type Html, html, page, problemPage, type Reply } from "../../../world/index.ts";

export const field = (label: string, name: string, type = "text", value = ""): Html =>
  html`<label>${label} <input name="${name}" type="${type}" value="${value}" required></label>`;

export const button = (label: string): Html => html`<button>${label}</button>`;

export function formPage(title: string, action: string, content: Html[], problem?: string): Reply {
  const alert = problem && html`<p role="alert">${problem}</p>`;
  return page(title, html`${alert}<form method="post" action="${action}">${content}</form>`);
}

export const badRequestPage = (problem: string): Reply => problemPage("Bad request", problem, 400);
