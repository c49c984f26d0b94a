/**
 * JSON trees, and the records that they stand for. {@link dev.selvedge.formats.json.Json} is the
 * way in; {@link dev.selvedge.formats.json.JsonShape} is the model of a record from which schemas,
 * validation and command-line flags all derive.
 */
@NullMarked
package dev.selvedge.formats.json;

import org.jspecify.annotations.NullMarked;
