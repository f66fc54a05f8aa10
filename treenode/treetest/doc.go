// Package treetest tests trees and the rules that rewrite them.
package treetest
