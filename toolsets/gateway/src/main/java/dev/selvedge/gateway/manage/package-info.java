/** The operator's tools for APIs. Read {@link dev.selvedge.gateway.manage.AddApi} first. */
@NullMarked
package dev.selvedge.gateway.manage;

import org.jspecify.annotations.NullMarked;
