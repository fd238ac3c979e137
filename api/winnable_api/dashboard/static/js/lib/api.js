// Requests to the API, with the token if there is one.

export const PREFIX = "/api/v1";

const TOKEN_KEY = "winnable-token";

// A read that hangs would leave old figures on the page without a word.
const READ_TIMEOUT_MS = 10_000;

// A Redis that is full or cannot write still answers a read, so its answering proves nothing.
const OUT_OF_REACH = /^Redis at \S+ (?!answered with an error)/;

/** A refusal, in words fit for the user. Its status is 0 if the server gave no answer. */
export class Problem extends Error {
  constructor(message, field = null, status = null) {
    super(message);
    this.field = field;
    this.status = status;
  }

  get isOutage() {
    return this.status === 0 || this.status >= 502;
  }

  /** Whether a fresh `/status` shows that the cause has gone. */
  isMendedBy({ workers }) {
    if (this.status === 503 && this.message.startsWith("No worker is running")) return workers > 0;
    return this.status === 0 || (this.status === 503 && OUT_OF_REACH.test(this.message));
  }

  /** Asking again would get the same answer. */
  get isFinal() {
    return [404, 409, 422].includes(this.status);
  }
}

/** For a catch block: anything but a Problem is a bug, and is thrown on. */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}

export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  set: (value) => sessionStorage.setItem(TOKEN_KEY, value),
  forget: () => sessionStorage.removeItem(TOKEN_KEY),
};

/** `cancel` is a signal that gives the request up. */
export const get = (path, headers, cancel) =>
  send(path, { headers, signal: AbortSignal.any([AbortSignal.timeout(READ_TIMEOUT_MS), cancel].filter(Boolean)) });

/** For the routes that read a whole job, which takes as long as it takes. */
export const getLong = (path) => send(path, {});

/** A file, whole. If it breaks off, the server is asked why, as it could no longer say. */
export const getFile = (path) =>
  send(path, {}, (response) => response.blob().catch(() => explainBreak(response)));

/** A link cannot send the token, so the server gives this browser a short-lived pass for downloads. */
export const allowDownloads = () => token.get() && post("/session");

/** Throws if the server refuses this download, of which a browser would say only that it failed. */
export const tryDownload = (path) => send(path, {}, (response) => response.body.cancel());

export const upload = (path, file) =>
  send(path, { method: "POST", body: file, headers: { "Content-Type": "application/octet-stream" } });

export const post = (path, body, headers) =>
  send(path, {
    method: "POST",
    body: JSON.stringify(body ?? {}),
    headers: { "Content-Type": "application/json", ...headers },
  });

/** `keepalive` lets the request outlive the page. */
export const remove = (path, headers) => send(path, { method: "DELETE", headers, keepalive: true }, () => null);

/** For the header `Idempotency-Key`. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const jobPath = (id) => `/jobs/${encodeURIComponent(id)}`;

export const studyPath = (id) => `/studies/${encodeURIComponent(id)}`;

export const comparePath = (first, second) =>
  `${jobPath(first)}/compare/${encodeURIComponent(second)}`;

async function send(path, options, read = (response) => response.json()) {
  const bearer = token.get() && { Authorization: `Bearer ${token.get()}` };
  let response;
  try {
    response = await fetch(PREFIX + path, { ...options, headers: { ...bearer, ...options.headers } });
    if (response.ok) return await read(response);
  } catch (error) {
    if (error instanceof Problem) throw error;
    const advice = error.name === "TimeoutError" ? "It may be frozen or overloaded." : "Check that it is running.";
    throw new Problem(`The server does not answer. ${advice}`, null, 0);
  }
  throw await refusal(response);
}

async function explainBreak({ headers }) {
  const cause = await get(`/downloads/${headers.get("Download-Id")}`).then(
    ({ error }) => error,
    (error) => (asProblem(error).status === 404 ? "The connection was lost." : error.message),
  );
  throw new Problem(`The download broke off, and nothing was saved. ${cause}`);
}

async function refusal(response) {
  const { status } = response;
  if (status === 401) {
    return new Problem("This needs a token. Enter yours at the top of the page.", null, 401);
  }
  const { detail, field } = await response.json().catch(() => ({}));
  // Without a detail it is a proxy that speaks, and not our API.
  if (!detail) return new Problem(`The server answered ${status}.`, null, status >= 502 ? 0 : status);
  return new Problem(detail, field, status);
}
