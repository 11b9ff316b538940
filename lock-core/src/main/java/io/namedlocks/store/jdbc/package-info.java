/** Locks on PostgreSQL, MariaDB or MySQL. Start at {@link io.namedlocks.store.jdbc.JdbcLockStore}. */
@NullMarked
package io.namedlocks.store.jdbc;

import org.jspecify.annotations.NullMarked;
