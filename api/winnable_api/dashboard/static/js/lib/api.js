// Requests to the API, with the token if there is one.

export const PREFIX = "/api/v1";

const TOKEN_KEY = "winnable-token";

// A read that hangs would leave old figures on the page without a word.
const READ_TIMEOUT_MS = 10_000;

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

export const get = (path, headers) =>
  send(path, { headers, signal: AbortSignal.timeout(READ_TIMEOUT_MS) });

/** For the routes that read a whole job, which takes as long as it takes. */
export const getLong = (path) => send(path, {});

export const getFile = (path) => send(path, {}, (response) => response.blob());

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

export const comparePath = (first, second) =>
  `${jobPath(first)}/compare/${encodeURIComponent(second)}`;

async function send(path, options, read = (response) => response.json()) {
  const bearer = token.get() && { Authorization: `Bearer ${token.get()}` };
  let response;
  try {
    response = await fetch(PREFIX + path, { ...options, headers: { ...bearer, ...options.headers } });
    if (response.ok) return await read(response);
  } catch {
    throw new Problem("The server does not answer. Check that it is running.", null, 0);
  }
  throw await refusal(response);
}

async function refusal(response) {
  const { status } = response;
  if (status === 401) {
    return new Problem("This needs the server’s token. Enter it at the top of the page.", null, 401);
  }
  const { detail, field } = await response.json().catch(() => ({}));
  // Without a detail it is a proxy that speaks, and not our API.
  if (!detail) return new Problem(`The server answered ${status}.`, null, status >= 502 ? 0 : status);
  return new Problem(detail, field, status);
}
