/**
 * The commands that run a server, and the thin client that talks to one. Read {@link
 * dev.selvedge.cli.team.TeamServerConfig} first.
 */
@NullMarked
package dev.selvedge.cli.team;

import org.jspecify.annotations.NullMarked;
