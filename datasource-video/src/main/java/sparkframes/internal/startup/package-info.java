/** Does on idle cores what a first query would otherwise wait for. */
package sparkframes.internal.startup;
