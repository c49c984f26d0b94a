package dev.selvedge.migrate;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;

/** One thing in another agent's home, and what became of it. It never holds a secret's value. */
record ImportItem(
    @Doc("What sort of thing it is") Kind kind,
    @Doc("Its name here, or else at the source") @Untrusted String name,
    @Doc("What became of it, or would in a dry run") Outcome outcome,
    @Doc("More about it; for what was not carried, why") @Untrusted String detail) {
  enum Kind {
    SETTING,
    KEY,
    MCP_SERVER,
    PERSONA,
    MEMORY,
    SKILLS,
    PLUGIN,
    FILE
  }

  enum Outcome {
    IMPORTED,
    /** The same is here already. */
    PRESENT,
    /** Something else has its place here, and stays. */
    CONFLICT,
    /** Selvedge has no place for it, or refuses it. */
    LEFT,
    FAILED
  }
}
