/**
 * Text as people save it and as it may safely be shown. Read {@link
 * dev.selvedge.formats.text.Texts} first: every text file that Selvedge reads is decoded there.
 */
@NullMarked
package dev.selvedge.formats.text;

import org.jspecify.annotations.NullMarked;
