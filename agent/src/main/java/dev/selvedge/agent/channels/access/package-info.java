/** Who is answered. Read {@link dev.selvedge.agent.channels.access.Doorman} first. */
@NullMarked
package dev.selvedge.agent.channels.access;

import org.jspecify.annotations.NullMarked;
