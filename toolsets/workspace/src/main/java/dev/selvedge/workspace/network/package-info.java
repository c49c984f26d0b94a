/**
 * The network of one conversation's sandbox: a loopback that its commands share, and a proxy that
 * asks for each host. Start at {@link dev.selvedge.workspace.network.SandboxNetwork}.
 */
@NullMarked
package dev.selvedge.workspace.network;

import org.jspecify.annotations.NullMarked;
