/**
 * Finding and describing operations. {@link dev.selvedge.gateway.find.FindOperations} searches an
 * {@link dev.selvedge.gateway.find.OperationIndex}, then adds the operations that supply needed
 * ids.
 */
@NullMarked
package dev.selvedge.gateway.find;

import org.jspecify.annotations.NullMarked;
