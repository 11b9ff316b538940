/** Lock exceptions as HTTP responses. */
@NullMarked
package io.namedlocks.spring.web;

import org.jspecify.annotations.NullMarked;
