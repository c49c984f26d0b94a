/**
 * Every served tool as a REST call, and the OpenAPI document of them all. Read {@link
 * dev.selvedge.server.rest.RestApi} first.
 */
@NullMarked
package dev.selvedge.server.rest;

import org.jspecify.annotations.NullMarked;
