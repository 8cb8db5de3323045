s=[]
while True:
    c=input("> ").split()
    if c[0]=="push": s.append(int(c[1]))
    elif c[0]=="pop":
        if s: print("Popped",s.pop())
        else: print("Stack is empty")
    elif c[0]=="show": print("Stack:",*s,*s)
    elif c[0]=="size": print("Size:",len(s))
    elif c[0]=="quit": break
    else: print("Unknown command")
