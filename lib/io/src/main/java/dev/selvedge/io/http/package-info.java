/** Outgoing HTTP: addresses, proxies, limits and retries. */
@NullMarked
package dev.selvedge.io.http;

import org.jspecify.annotations.NullMarked;
