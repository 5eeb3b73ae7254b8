"""Charts as self-contained SVG files.

Read the primitives first:
    svg       elements, and text wrapping
    scales    the mapping from values to pixels; axis ranges and ticks
    axes      grid lines, tick labels and axis titles
    theme     a color, a dash pattern and a marker for each class
    chart     the title, legend and buttons around one or more views

Then the plot types that several charts share:
    lines     line plots
    bars      horizontal bars
    points    rows as markers, binned where they overlap
    contours  marching squares
    panel     a small plot for the course's demos

Each other module is one chart, from an analysis result to the SVG: histogram (with
category_bars), scatter, pairplot, loss_curves, classifier_curves, decision_regions, fitted_model,
validation_curves, residuals and importance.
"""
