/**
 * An OAuth 2.1 authorization server that trades a key, entered once, for tokens that an MCP host
 * can hold. A client meets {@link dev.selvedge.server.oauth.DiscoveryDocuments}, {@link
 * dev.selvedge.server.oauth.ClientRegistration}, {@link dev.selvedge.server.oauth.ConsentPage} and
 * {@link dev.selvedge.server.oauth.TokenEndpoint}, in that order.
 */
@NullMarked
package dev.selvedge.server.oauth;

import org.jspecify.annotations.NullMarked;
