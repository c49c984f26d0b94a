/** JSON-RPC with a child process. Start with {@link dev.selvedge.io.rpc.JsonRpcProcess}. */
@NullMarked
package dev.selvedge.io.rpc;

import org.jspecify.annotations.NullMarked;
