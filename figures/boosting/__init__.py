"""Figures of trees and their nodes."""
