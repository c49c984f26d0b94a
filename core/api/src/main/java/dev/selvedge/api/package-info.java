/**
 * The contract between the core and the toolsets. Read {@link dev.selvedge.api.Tool} first. To add
 * a part to Selvedge, implement {@link dev.selvedge.api.Toolset} and name it in the CLI's wiring.
 */
@NullMarked
package dev.selvedge.api;

import org.jspecify.annotations.NullMarked;
