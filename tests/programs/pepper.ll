; What the Pepper compiler makes of a small main.pep: its linker names, and its
; short names in the debug info. It runs for about a third of a second.
;
;	clang -O2 pepper.ll -o main
;
;	 3  Point.length		20  work, calling Box<int>.get on line 22,
;	 8  Box<int>.get, inlined	    the closure on 23, Point.length on 24
;	11  scale, a private overload	    and scale on 25
;	14  the closure			30  main

define i64 @Point.length(i64 %n) #0 !dbg !10 {
entry:
  br label %loop, !dbg !11
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i64 [ %n, %entry ], [ %z, %loop ]
  %y = mul i64 %x, %x, !dbg !11
  %z = add i64 %y, %i, !dbg !11
  %next = add i64 %i, 1, !dbg !11
  %more = icmp ult i64 %next, 10000, !dbg !11
  br i1 %more, label %loop, label %done, !dbg !11
done:
  ret i64 %z, !dbg !11
}

define internal i64 @_PBox_3cint_3e.get(i64 %n) #1 !dbg !20 {
entry:
  br label %loop, !dbg !21
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i64 [ %n, %entry ], [ %z, %loop ]
  %y = mul i64 %x, %x, !dbg !21
  %z = xor i64 %y, %i, !dbg !21
  %next = add i64 %i, 1, !dbg !21
  %more = icmp ult i64 %next, 70000, !dbg !21
  br i1 %more, label %loop, label %done, !dbg !21
done:
  ret i64 %z, !dbg !21
}

define i64 @_Pscale_40geo_242(i64 %n) #0 !dbg !30 {
entry:
  br label %loop, !dbg !31
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i64 [ %n, %entry ], [ %z, %loop ]
  %y = mul i64 %x, %x, !dbg !31
  %z = sub i64 %y, %i, !dbg !31
  %next = add i64 %i, 1, !dbg !31
  %more = icmp ult i64 %next, 10000, !dbg !31
  br i1 %more, label %loop, label %done, !dbg !31
done:
  ret i64 %z, !dbg !31
}

define i64 @_P____closure__0_40main.____call(i64 %n) #0 !dbg !40 {
entry:
  br label %loop, !dbg !41
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i64 [ %n, %entry ], [ %z, %loop ]
  %y = mul i64 %x, %x, !dbg !41
  %z = add i64 %y, %i, !dbg !41
  %next = add i64 %i, 1, !dbg !41
  %more = icmp ult i64 %next, 30000, !dbg !41
  br i1 %more, label %loop, label %done, !dbg !41
done:
  ret i64 %z, !dbg !41
}

define i64 @_Pwork(i64 %n) #0 !dbg !50 {
  ; A real call comes first, or the loop would run before the frame is set up.
  %a = call i64 @Point.length(i64 %n), !dbg !53
  %b = call i64 @_PBox_3cint_3e.get(i64 %a), !dbg !51
  %c = call i64 @_P____closure__0_40main.____call(i64 %b), !dbg !52
  %d = call i64 @_Pscale_40geo_242(i64 %c), !dbg !54
  %e = add i64 %d, 1, !dbg !54
  ret i64 %e, !dbg !54
}

define i32 @main() #0 !dbg !60 {
entry:
  br label %loop, !dbg !61
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i64 [ 3, %entry ], [ %y, %loop ]
  %y = call i64 @_Pwork(i64 %x), !dbg !61
  %next = add i64 %i, 1, !dbg !61
  %more = icmp ult i64 %next, 2000, !dbg !61
  br i1 %more, label %loop, label %done, !dbg !61
done:
  call void asm sideeffect "", "r"(i64 %y), !dbg !61
  ret i32 0, !dbg !61
}

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" }
attributes #1 = { alwaysinline nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "pepper", isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "main.pep", directory: "/tmp/demo")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 4}
!4 = !DISubroutineType(types: !{})

!10 = distinct !DISubprogram(name: "Point.length", linkageName: "Point.length", file: !1, line: 3, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocation(line: 4, scope: !10)
!20 = distinct !DISubprogram(name: "Box<int>.get", linkageName: "_PBox_3cint_3e.get", file: !1, line: 8, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!21 = !DILocation(line: 9, scope: !20)
!30 = distinct !DISubprogram(name: "scale", linkageName: "_Pscale_40geo_242", file: !1, line: 11, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!31 = !DILocation(line: 12, scope: !30)
!40 = distinct !DISubprogram(name: "closure at main.pep:14", linkageName: "_P____closure__0_40main.____call", file: !1, line: 14, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!41 = !DILocation(line: 15, scope: !40)
!50 = distinct !DISubprogram(name: "work", linkageName: "_Pwork", file: !1, line: 20, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!51 = !DILocation(line: 22, scope: !50)
!52 = !DILocation(line: 23, scope: !50)
!53 = !DILocation(line: 24, scope: !50)
!54 = !DILocation(line: 25, scope: !50)
!60 = distinct !DISubprogram(name: "main", linkageName: "main", file: !1, line: 30, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!61 = !DILocation(line: 32, scope: !60)
