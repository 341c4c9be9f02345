/** What the product's tests share: the built jar, Paimon as the judge, and one text form for rows. */
package dev.skiff.tck;
