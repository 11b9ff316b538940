/** The qualifier for the data source of the JDBC store. */
@NullMarked
package io.namedlocks.spring.jdbc;

import org.jspecify.annotations.NullMarked;
