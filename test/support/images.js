// The tests' images are made from this machine's static busybox, so nothing is pulled.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Docker from 'dockerode';
import { execa } from 'execa';
import which from 'which';

/** Serves a page on port 3000. */
export const APP_IMAGE = 'proofrun-test/app:1';
/** Prints a line and exits with 3. */
export const CRASHING_IMAGE = 'proofrun-test/crashing:1';

async function importImage(docker, root, name, command) {
  const [repo, tag] = name.split(':');
  const archive = execa('tar', ['-C', root, '-c', '.'], { buffer: false });
  const progress = await docker.importImage(archive.stdout, { repo, tag, changes: `CMD ${JSON.stringify(command)}` });
  await new Promise((resolve, reject) =>
    docker.modem.followProgress(progress, (error) => (error ? reject(error) : resolve())),
  );
}

/** Gives the engine the tests' images, or returns why the tests that need it cannot run. */
export async function prepareEngine(docker = new Docker()) {
  const tags = await docker.listImages().then(
    (images) => images.flatMap((image) => image.RepoTags ?? []),
    () => undefined,
  );
  if (!tags) return 'no container engine answers';
  if ([APP_IMAGE, CRASHING_IMAGE].every((name) => tags.includes(name))) return false;

  const busybox = await which('busybox', { nothrow: true });
  if (!busybox || !(await execa('ldd', [busybox], { reject: false })).failed) return 'busybox-static is not installed';
  const root = mkdtempSync(join(tmpdir(), 'proofrun-image-'));
  try {
    for (const folder of ['bin', 'www', 'tmp', 'root']) mkdirSync(join(root, folder));
    copyFileSync(busybox, join(root, 'bin/busybox'));
    const { stdout: applets } = await execa(busybox, ['--list'], { lines: true });
    for (const applet of applets.filter((name) => name !== 'busybox'))
      symlinkSync('busybox', join(root, 'bin', applet));
    writeFileSync(join(root, 'www/index.html'), 'a test page\n');
    await importImage(docker, root, APP_IMAGE, ['/bin/httpd', '-f', '-p', '3000', '-h', '/www']);
    await importImage(docker, root, CRASHING_IMAGE, ['/bin/sh', '-c', 'echo last words of the app >&2; exit 3']);
  } finally {
    rmSync(root, { recursive: true });
  }
  return false;
}
