/**
 * What the operator says of an API, and what is known of its product. Read {@link
 * dev.selvedge.gateway.config.ApiConfig} first.
 */
@NullMarked
package dev.selvedge.gateway.config;

import org.jspecify.annotations.NullMarked;
