"""Figures of the linear model beside the trees."""
