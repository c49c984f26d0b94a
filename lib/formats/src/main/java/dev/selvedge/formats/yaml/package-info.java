/** YAML 1.2, read into JSON trees within fixed limits, and edited without losing comments. */
@NullMarked
package dev.selvedge.formats.yaml;

import org.jspecify.annotations.NullMarked;
