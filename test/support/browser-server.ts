import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { build } from 'rolldown';
import { ROOT, SOURCE_ALIASES } from '../../scripts/paths.js';

type Body = string | Uint8Array;

export interface ServeOptions {
  /** Send COOP and COEP, which give the page `SharedArrayBuffer`. Default true. */
  isolated?: boolean;
  /** More headers for every response, such as a Content Security Policy. */
  headers?: Record<string, string>;
  /** Responses by URL path, which come before the files. */
  routes?: Record<string, Body | ((request: IncomingMessage) => Body | Promise<Body>)>;
  /** The folder to serve. Default: the repository. */
  root?: string;
  /** Let `volumetric-audio` mean dist/ instead of src/. */
  built?: boolean;
}

export interface Site {
  /** With no slash at the end. */
  url: string;
  close(): Promise<void>;
}

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const BLANK = { '/': '<!doctype html><title>Test</title><body>', '/favicon.ico': '' };
const TYPES: Record<string, string> = {
  '': 'text/html',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.ts': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
};

/** Serves files on loopback. A `.ts` file arrives as one module, bundled with all that it imports. */
export async function serve(options: ServeOptions = {}): Promise<Site> {
  const { isolated = true, root = ROOT, built = false } = options;
  const routes: NonNullable<ServeOptions['routes']> = { ...BLANK, ...options.routes };

  async function respond(path: string, request: IncomingMessage): Promise<Body> {
    const route = routes[path];
    if (route !== undefined) return typeof route === 'function' ? route(request) : route;
    const file = join(root, join('/', decodeURIComponent(path)));
    return path.endsWith('.ts') ? bundle(file, built) : readFile(file);
  }

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://localhost');
    const headers = { ...(isolated && ISOLATION), ...options.headers };
    try {
      const body = await respond(pathname, request);
      const type = TYPES[extname(pathname)] ?? 'application/octet-stream';
      response.writeHead(200, { 'Content-Type': type, ...headers }).end(body);
    } catch (error) {
      const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      if (!missing) console.error(error);
      response.writeHead(missing ? 404 : 500, headers).end();
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

async function bundle(input: string, built: boolean): Promise<string> {
  const aliases = built ? [] : SOURCE_ALIASES;
  const { output } = await build({
    input,
    write: false,
    tsconfig: false,
    logLevel: 'silent',
    plugins: [{ name: 'source', resolveId: (id) => aliases.find(({ find }) => find.test(id))?.replacement }],
    output: { codeSplitting: false },
  });
  return output[0].code;
}
