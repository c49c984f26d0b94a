/** Opens an API by its name. Read {@link dev.selvedge.gateway.apis.ApiRegistry} first. */
@NullMarked
package dev.selvedge.gateway.apis;

import org.jspecify.annotations.NullMarked;
