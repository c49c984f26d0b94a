/**
 * OpenAPI documents, read once and leniently into one stored form. {@link
 * dev.selvedge.gateway.spec.SpecCompiler} makes that form, and {@link
 * dev.selvedge.gateway.spec.Spec} reads it back an operation at a time.
 */
@NullMarked
package dev.selvedge.gateway.spec;

import org.jspecify.annotations.NullMarked;
