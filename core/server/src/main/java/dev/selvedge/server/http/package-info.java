/**
 * The way of every request, from the socket to an {@link dev.selvedge.server.http.Endpoint}. Read
 * {@link dev.selvedge.server.http.RequestPipeline} first.
 */
@NullMarked
package dev.selvedge.server.http;

import org.jspecify.annotations.NullMarked;
