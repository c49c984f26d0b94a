/** What can be asked, and the ways from a question to an unrun document. */
@NullMarked
package dev.selvedge.market.guide;

import org.jspecify.annotations.NullMarked;
