/**
 * The core's own tools, for the operator: settings, the list of tools, the version, and the doctor.
 */
@NullMarked
package dev.selvedge.runtime.admin;

import org.jspecify.annotations.NullMarked;
