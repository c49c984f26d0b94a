/**
 * An OAuth 2.1 authorization server that trades a key, entered once, for tokens that an MCP host
 * can hold. A client meets {@link dev.selvedge.server.oauth.Discovery}, {@link
 * dev.selvedge.server.oauth.Clients}, {@link dev.selvedge.server.oauth.Consent} and {@link
 * dev.selvedge.server.oauth.TokenEndpoint}, in that order.
 */
@NullMarked
package dev.selvedge.server.oauth;

import org.jspecify.annotations.NullMarked;
