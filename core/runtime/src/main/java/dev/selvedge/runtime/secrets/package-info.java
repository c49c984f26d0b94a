/** The home's key, and what rests on it: named secrets and confirmation codes. */
@NullMarked
package dev.selvedge.runtime.secrets;

import org.jspecify.annotations.NullMarked;
