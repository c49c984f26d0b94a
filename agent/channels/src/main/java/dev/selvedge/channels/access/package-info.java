/** Who is answered. Read {@link dev.selvedge.channels.access.SenderAllowlist} first. */
@NullMarked
package dev.selvedge.channels.access;

import org.jspecify.annotations.NullMarked;
