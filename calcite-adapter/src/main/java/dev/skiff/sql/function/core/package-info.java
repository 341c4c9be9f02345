/** What every function is made of: its declaration, the rules of types that bind a call, and the kernel that runs it. */
@NullMarked
package dev.skiff.sql.function.core;

import org.jspecify.annotations.NullMarked;
