#!/usr/bin/env node
// Starts Selvedge from the package for this platform, or else from an installed copy. It downloads
// nothing. Standard output belongs to the program, since MCP speaks there.
'use strict';
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const platform = `${process.platform === 'darwin' ? 'macos' : process.platform}-${process.arch}`;
const platformPackage = `selvedge-${platform}`;

function packaged() {
  try {
    const folder = path.dirname(require.resolve(`${platformPackage}/package.json`));
    return { file: path.join(folder, 'selvedge'), env: { ...process.env, SELVEDGE_INSTALLED_BY: 'npm' } };
  } catch {
    return undefined;
  }
}

// npm puts this very script on the PATH, perhaps more than once; the launcher is told by its scripts.
function isLauncher(file) {
  try {
    const root = path.dirname(fs.realpathSync(file));
    return ['scripts', 'dist/scripts'].some((scripts) => fs.existsSync(path.join(root, scripts, 'aot.sh')));
  } catch {
    return false;
  }
}

function installed() {
  const file = [...(process.env.PATH ?? '').split(path.delimiter), path.join(os.homedir(), '.local', 'bin'), '/usr/local/bin']
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, 'selvedge'))
    .find(isLauncher);
  return file && { file, env: process.env };
}

function fail(message) {
  console.error(`selvedge: ${message}`);
  process.exit(1);
}

if (process.platform === 'win32') {
  fail('on Windows, unpack the portable archive and start its selvedge.cmd.');
}
const program = packaged() ?? installed();
if (!program) {
  fail(`neither the npm package ${platformPackage} nor an installed copy was found. ` +
    'Install again with optional dependencies allowed, or run install.sh.');
}

const child = spawn(program.file, process.argv.slice(2), { stdio: 'inherit', env: program.env });
for (const signal of ['SIGTERM', 'SIGHUP']) {
  process.on(signal, () => child.kill(signal));
}
// A terminal sends Ctrl-C to the child too, and a second one would end an agent's session.
process.on('SIGINT', () => require('node:tty').isatty(0) || child.kill('SIGINT'));
child.on('error', (error) => fail(`${program.file} could not be started (${error.code}). It needs bash.`));
child.on('exit', (code, signal) => process.exit(code ?? 128 + os.constants.signals[signal]));
