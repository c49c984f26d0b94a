/** For people who write skills: starting one, and testing which tasks find it. */
@NullMarked
package dev.selvedge.skills.author;

import org.jspecify.annotations.NullMarked;
