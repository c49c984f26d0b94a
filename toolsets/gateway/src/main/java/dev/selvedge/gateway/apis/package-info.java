/** Opens an API by its name. Read {@link dev.selvedge.gateway.apis.Apis} first. */
@NullMarked
package dev.selvedge.gateway.apis;

import org.jspecify.annotations.NullMarked;
