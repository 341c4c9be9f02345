/** What every function is made of: its declaration, the rules of types that bind a call, and the kernel that runs it. */
package dev.skiff.sql.function.core;
