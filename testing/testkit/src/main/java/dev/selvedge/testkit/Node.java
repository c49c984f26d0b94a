package dev.selvedge.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the programs in {@code testing/testkit/node}: the official MCP clients and other real peers.
 */
public final class Node {
  private Node() {}

  public static Path folder() {
    return Checkout.root().resolve("testing/testkit/node");
  }

  /** A script, by its path within that folder. */
  public static ProcessBuilder script(String path, String... arguments) {
    String node = Checkout.program("node").toString();
    Checkout.need(
        Files.isDirectory(folder().resolve("node_modules")),
        "testing/testkit/node is not installed (./dev test does it, given npm)");
    List<String> command = new ArrayList<>(List.of(node, folder().resolve(path).toString()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** The {@code skills} CLI for a user, with no network, no telemetry and an empty environment. */
  public static ProcessBuilder skillsCli(Path userHome, Path folder, String... arguments) {
    return offline(
        recentScript("node_modules/skills/bin/cli.mjs", arguments).command(), userHome, folder);
  }

  /**
   * The same through npx, as people start it. It is already installed, so nothing is downloaded.
   */
  public static ProcessBuilder npxSkills(Path userHome, Path folder, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Checkout.program("npx").toString(),
                "--offline",
                "--no-install",
                "--prefix",
                folder().toString(),
                "skills"));
    command.addAll(List.of(arguments));
    return offline(command, userHome, folder);
  }

  private static ProcessBuilder offline(List<String> program, Path userHome, Path folder) {
    List<String> command =
        new ArrayList<>(
            List.of(Checkout.program("unshare").toString(), "--map-root-user", "--net"));
    command.addAll(program);
    ProcessBuilder cli = new ProcessBuilder(command).directory(folder.toFile());
    cli.environment().clear();
    cli.environment()
        .putAll(
            Map.of(
                "HOME",
                userHome.toString(),
                "PATH",
                Checkout.program("node").getParent() + ":/usr/bin:/bin",
                "npm_config_update_notifier",
                "false",
                "DISABLE_TELEMETRY",
                "1",
                "DO_NOT_TRACK",
                "1",
                "NO_COLOR",
                "1"));
    return cli;
  }

  /** As {@link #script}, for a program that needs Node 22 or later. */
  public static ProcessBuilder recentScript(String path, String... arguments) {
    ProcessBuilder script = script(path, arguments);
    String version =
        Run.of(new ProcessBuilder(script.command().getFirst(), "--version"), "").success();
    Checkout.need(
        Integer.parseInt(version.substring(1, version.indexOf('.'))) >= 22,
        "node is older than 22");
    return script;
  }
}
