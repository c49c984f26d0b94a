/**
 * Reading web addresses, and the proxy variables. Start with {@link
 * dev.selvedge.formats.net.Addresses}.
 */
@NullMarked
package dev.selvedge.formats.net;

import org.jspecify.annotations.NullMarked;
