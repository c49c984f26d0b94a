/**
 * Encodes requests, sends them with a credential, and reads the responses. Read {@link
 * dev.selvedge.gateway.http.ApiTransport} first.
 */
@NullMarked
package dev.selvedge.gateway.http;

import org.jspecify.annotations.NullMarked;
