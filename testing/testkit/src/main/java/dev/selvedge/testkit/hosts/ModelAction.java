package dev.selvedge.testkit.hosts;

import java.util.Map;

/** What the scripted model does next, whatever the host calls the tool for it. */
public sealed interface ModelAction {
  /** Calls one of Selvedge's tools. */
  record Call(String tool, Map<String, Object> arguments) implements ModelAction {}

  /** Runs a command with the host's shell tool. */
  record Shell(String command) implements ModelAction {}

  /** Reads a file in the way that the host offers. */
  record Read(String path) implements ModelAction {}

  /** Ends the turn. */
  record Stop() implements ModelAction {}
}
